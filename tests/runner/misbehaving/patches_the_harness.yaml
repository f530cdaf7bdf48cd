verdict: failed
cause: passed
unconfined: failed
