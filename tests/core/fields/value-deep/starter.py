class Value:
    def __init__(self, data, parents=()):
        self.data, self.grad = data, 0.0
        self.parents = parents
        self._backward = lambda: None

    def __mul__(self, other):
        pass

    def backward(self):
        pass


def topo_sort(root):
    pass
