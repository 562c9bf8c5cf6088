FROM python:3.14-slim

# LightGBM's wheel, for one, expects the system's OpenMP.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -r /var/lib/apt/lists/*

# A new volume takes the owner and mode of the folder that it covers.
RUN useradd --uid 10001 --no-create-home heldout \
    && install --directory --owner heldout --mode 0700 /data \
    && install --directory --owner heldout --mode 0755 /passwords

# To offer students further libraries, such as "xgboost-cpu lightgbm".
ARG LIBRARIES=""
COPY . /tmp/heldout
RUN pip install --no-cache-dir --constraint /tmp/heldout/constraints.txt \
        "/tmp/heldout[server]" $LIBRARIES \
    && rm -r /tmp/heldout

USER heldout
ENV HELDOUT_DATA=/data HELDOUT_IN_CONTAINER=1 MPLCONFIGDIR=/tmp/matplotlib PYTHONUNBUFFERED=1
ENTRYPOINT ["heldout"]
CMD ["serve", "--host", "0.0.0.0"]
