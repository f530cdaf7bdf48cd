verdict: failed
cause: very large
unconfined: failed
