from random import randint

answer = ""
while not (answer.isdecimal() and int(answer) <= 120):
    answer = input("How old are you? ").strip()

if int(answer) < 16:
    print("Price: 5")
elif int(answer) < 65:
    print("Price: 10")
else:
    print("Price: 7")
print(f"Seat: {randint(1, 80)}")
