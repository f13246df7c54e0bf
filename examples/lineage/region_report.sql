CREATE VIEW mart.region_report AS
SELECT r.name AS region, d.*
FROM mart.daily_revenue d
JOIN crm.regions r ON r.id = d.region_id;
