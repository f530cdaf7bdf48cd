verdict: crashed
cause: an abort
unconfined: crashed
