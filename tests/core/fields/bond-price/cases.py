from forward_lab.tutor import Case

EXAMPLES = [
    Case("Yearly coupons", {"face": 1000.0, "rate": 0.05, "ytm": 0.06, "years": 3, "freq": 1})
]
TESTS = [
    Case("Twice a year", {"face": 100.0, "rate": 0.045, "ytm": 0.03, "years": 5, "freq": 2}),
    Case("No coupons", {"face": 500.0, "rate": 0.0, "ytm": 0.04, "years": 7, "freq": 1}),
    Case("Quarterly, at par", {"face": 250.0, "rate": 0.07, "ytm": 0.07, "years": 2, "freq": 4}),
]
