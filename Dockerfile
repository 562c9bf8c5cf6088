FROM python:3.11-slim

RUN useradd --uid 10001 --no-create-home heldout \
    && install --directory --owner heldout --mode 0700 /data \
    && install --directory --owner heldout --mode 0755 /passwords

# To offer students further libraries, name them here: --build-arg LIBRARIES="xgboost lightgbm"
ARG LIBRARIES=""
COPY . /tmp/heldout
RUN pip install --no-cache-dir --constraint /tmp/heldout/constraints.txt \
        "/tmp/heldout[server]" $LIBRARIES \
    && rm -r /tmp/heldout

USER heldout
ENV HELDOUT_DATA=/data MPLCONFIGDIR=/tmp/matplotlib PYTHONUNBUFFERED=1
ENTRYPOINT ["heldout"]
CMD ["serve", "--host", "0.0.0.0"]
