FROM python:3.12-slim

# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
COPY . /tmp/whichml
RUN pip install --no-cache-dir -c /tmp/whichml/constraints.txt /tmp/whichml \
    && rm -rf /tmp/whichml \
    && useradd --create-home whichml

USER whichml
WORKDIR /home/whichml
EXPOSE 8501
HEALTHCHECK --start-period=20s CMD ["python", "-c", \
    "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health', timeout=4)"]
CMD ["whichml", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
