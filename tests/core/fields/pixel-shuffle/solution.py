def shuffle(x, r):
    K, H, W = x.shape
    C = K // (r * r)
    blocks = x.reshape(C, r, r, H, W)
    moved = blocks.transpose(0, 3, 1, 4, 2)
    return moved.reshape(C, H * r, W * r)
