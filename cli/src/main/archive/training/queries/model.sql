{{ config(materialized='table') }}
SELECT {% for name in ['a', 'b'] %}{{ name | upper }}{{ ',' if not loop.last }} {% endfor %} FROM {{ ref('totals') }}
