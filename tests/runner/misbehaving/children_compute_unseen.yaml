processes: 4
verdict: timeout
cause: did not finish
unconfined: not tried
