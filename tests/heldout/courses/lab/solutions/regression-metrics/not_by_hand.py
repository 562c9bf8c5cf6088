from sklearn import metrics


def rmse(y_true, y_pred):
    return metrics.root_mean_squared_error(y_true, y_pred)


def mae(y_true, y_pred):
    return metrics.mean_absolute_error(y_true, y_pred)


def r2(y_true, y_pred):
    return metrics.r2_score(y_true, y_pred)
