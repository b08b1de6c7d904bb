from forward_lab.tutor import Case, Numbers

n = Numbers(seed=3)
EXAMPLES = [Case("Two sites", dict(counts=[[1, 3], [4, 2]]))]
TESTS = [
    Case("Absent", dict(counts=[[5, 0, 2], [1, 7, 3]])),
    Case("One site", dict(counts=[[2, 9, 4, 1]])),
]
