verdict: timeout
cause: did not finish
unconfined: timeout
