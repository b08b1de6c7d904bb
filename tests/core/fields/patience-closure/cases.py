from forward_lab.tutor import Case, Numbers

n = Numbers(seed=3)


def run(module, patience, losses):
    """stop = make_stopper(patience); [stop(v) for v in losses]"""
    stop = module.make_stopper(patience)
    return [stop(float(v)) for v in losses]


EXAMPLES = [Case("Rising", dict(patience=2, losses=[3.0, 2.0, 2.5, 2.6]), function=run)]
TESTS = [
    Case("Recovers", dict(patience=2, losses=[5.0, 6.0, 4.0, 7.0, 6.0, 5.0, 3.0]), function=run),
    Case("Flat", dict(patience=1, losses=[9.0, 9.0, 8.0]), function=run),
]
