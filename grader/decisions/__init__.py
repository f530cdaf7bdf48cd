"""What staff decide after grading, saved with who and when. docs/instructors/review.md has the rules.

records.py    the actions, such as AcceptRepair, GiveMark, Comment, DropCase and Undo
files.py      one file for each tutor, in REPORTS/decisions
ledger.py     all of them together: what stands, and what it comes to for one student
checking.py   what is refused before it is saved
settling.py   a marked submission, its terms and the ledger -> the result for the reports
kept.py       what `grade` leaves in REPORTS, so that a later process needs no download

Programs work through `grader.desk.Desk`, whose methods raise GraderError with a message for the tutor:

    desk = Desk(Path("reports/lab"))
    desk.rows()                                      # the queue: a Row for each student
    screen = desk.student("s1")                      # .for_staff, .for_student, .decisions, .rulings
    desk.try_copy("s1", {"lab.py": b"..."})          # runs it confined, and gives the Report for staff
    desk.preview(DropCase("gates-3"))                # a Change for each mark that would change
    made = desk.decide("tutor-a", GiveMark("style", Fraction(2)), ["s1"], seen=screen.seen)
    desk.decide("tutor-a", Undo(made.id))
    desk.ledger().saved_comments                     # also .dropped, .standing(None) and .decisions
    desk.refresh()                                   # pages, index.html, grades.csv and results.json
"""
