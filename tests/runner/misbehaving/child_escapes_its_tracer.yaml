processes: 4
verdict: failed
cause: not permitted
unconfined: passed
