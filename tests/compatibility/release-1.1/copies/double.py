def double(n):
    return 2 * n if n < 4 else 0
