def double(number):
    if number < 3:
        return number * 2
    return 0
