"""The routines that generated code is compiled onto.

The generator copies a routine, with whatever it names, into a module that must run alone. So each top-level name is
unique across these files. Where a routine takes `problem`, that is the message of the ValueError it may raise.
"""
