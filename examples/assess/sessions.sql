SELECT e.user_id, json_extract_path_text(e.payload, 'page') AS page
FROM spectrum.events e
WHERE e.day >= DATE '2024-01-01'
  AND e.seconds > (SELECT avg(p.seconds) FROM spectrum.events p WHERE p.user_id = e.user_id)
