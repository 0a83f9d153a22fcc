"""Chinese word segmentation by the method, and by default with the data, of Sun Junyi's jieba."""
