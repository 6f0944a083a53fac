name: kettle
parts:
  - lid
  - spout
