from forward_lab.tutor import Case

EXAMPLES = [Case("One year", {"principal": 1000.0, "annual_percent": 12.0, "years": 1})]
TESTS = [
    Case("A car", {"principal": 8500.0, "annual_percent": 6.9, "years": 3}),
    Case("Interest free", {"principal": 700.0, "annual_percent": 0.0, "years": 2}),
]
