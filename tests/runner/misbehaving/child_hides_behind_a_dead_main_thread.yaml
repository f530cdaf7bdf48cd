processes: 4
verdict: failed
cause: ended by -9
unconfined: not tried
