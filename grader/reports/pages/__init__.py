"""Results -> HTML pages that stand alone: no outside request, and a student's text is only ever text."""
