verdict: crashed
cause: no valid result|signal
unconfined: crashed
