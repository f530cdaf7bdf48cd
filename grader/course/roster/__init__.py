"""Who is in the class: reading a class list, and matching submissions with its rows."""
