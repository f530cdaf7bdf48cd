verdict: failed
cause: nothing
unconfined: failed
