verdict: crashed
cause: exit status 0
unconfined: crashed
