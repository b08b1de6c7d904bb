def thumbnails(images, k):
    n, height, width, channels = images.shape
    h, w = height // k, width // k
    planes = images[:, : h * k, : w * k].transpose(0, 3, 1, 2) / 255
    return planes.reshape(n, channels, h, k, w, k).mean(axis=(3, 5))
