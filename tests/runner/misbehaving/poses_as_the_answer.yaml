verdict: failed
cause: Impostor object
unconfined: failed
