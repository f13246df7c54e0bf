SELECT order_id, method, {{ dollars('cents') }} AS amount FROM {{ source('app', 'payments') }}
