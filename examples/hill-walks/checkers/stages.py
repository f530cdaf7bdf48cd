from collections import Counter


def check(attempt):
    lengths, total = attempt.data
    chosen = attempt.value
    if not isinstance(chosen, list) or not all(isinstance(each, int) for each in chosen):
        return False, "There is a way to do this, so the answer should be a list of lengths."
    if spare := Counter(chosen) - Counter(lengths):
        return False, f"You use {min(spare)} more often than it is in the list."
    return sum(chosen) == total, f"Your stages add up to {sum(chosen)}, and not to {total}."
