def double(n):
    print(2 * n)
