"""A marked result -> what to fix. Nothing is imported here, so a check that passes loads next to none of it.

diagnosis.py         the way in: a result -> the `Report`, in report.py, for one audience
hints/               a wrong step -> its symptoms, whose record is in symptoms.py
problems.py          symptoms -> problems, each with its cost; cards.py has their records
hidden_topics.py     what a student is told of the hidden cases
diff.py              expected and actual output, side by side
student_code.py      the lines that feedback quotes
smallest_inputs.py   the smallest input that fails, and in reproduction.py how to run it by hand
repairs/             small edits that earn marks

For staff alone: common_mistakes.py, lookalikes.py, and attention.py, the "needs a human" list.
"""
