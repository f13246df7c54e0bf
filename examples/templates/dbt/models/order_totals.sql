SELECT order_id
{%- for method in var('methods') %},
  SUM(CASE WHEN method = '{{ method }}' THEN amount END) AS {{ method }}
{%- endfor %}
FROM {{ ref('stg_payments') }}
GROUP BY 1
