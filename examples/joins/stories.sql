select i.user_id, i.ts as session_start_at, i.session_id, nvl(max(s.story_index), 0) as stories_seen
from feed_init i
left join feed_show_story s
  on i.session_id = s.session_id and datediff('second', i.ts, s.ts) <= 12*60*60
where i.ts >= '2018-08-01' and i.ts < '2018-08-02'
  and s.ts >= '2018-08-01' and s.ts < '2018-08-02 12:00:00'
group by 1, 2, 3
