"""Marks students' working against an exercise.

exercise, problem, goals    the teacher's file   -> givens, and what the answer asks for
setting                     a derivation         -> an exercise
submissions                 a folder or a zip    -> each student's files
script, prose, respelling   the files            -> lines of working
names, aliases, customs     the lines            -> the names that they add to the exercise's
cases                       the lines            -> what they only suppose
steps, habits               the lines            -> verdicts, with the exercise's givens as the only premises
examiner, forms             a statement          -> whether it is the answer, in its form
evidence, marks             all of that          -> points, or a flag for the teacher
"""
