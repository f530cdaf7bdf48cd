verdict: crashed
cause: KeyError
unconfined: crashed
