// The main file of a precompiled prelude, which is all that is forced in before it.
