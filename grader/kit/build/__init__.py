"""Making check.pyz, the folder around it, and the Gradescope zip."""
