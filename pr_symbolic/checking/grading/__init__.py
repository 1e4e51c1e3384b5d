"""Marks students' working against an exercise.

submissions   a folder or a zip   -> each student's files
script        the files           -> lines of working
steps         the lines           -> verdicts, with the exercise's givens as the only premises
goals, forms  a statement         -> whether it is the answer, in its form
marks         all of that         -> points, or a flag for the teacher
"""
