def thumbnails(images, k):
    pass
