"""Choosing among providers: who is asked, in what order, and what is learnt from it."""
