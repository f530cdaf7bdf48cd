"""The web app of `grader review`, which docs/instructors/review.md describes.

app.py         puts the parts together
guard.py       who is let in
pages.py       what is shown; templates/ also draws on the templates of the reports
deciding.py    what is sent: a decision, its preview, or a copy to run
forms.py       a form's fields -> an action
queue.py       who comes first, and the filters
wording.py     a decision in words
editing.py     a student's file as text for the editor, and back
refreshing.py  keeps the reports up to date in the background
"""
