-- Suspends or resumes claims of one timer.
-- Request: suspended, notAfter.    Reply: the time.

if now > request.notAfter then return redis.error_reply('EXPIRED The call reached Redis too late.') end

local t = openTimer(1)
beginWithRemoval()

if request.suspended then
  redis.call('HSET', META, t.name .. ':suspended', digits(now))
else
  redis.call('HDEL', META, t.name .. ':suspended')
  t.wake = now
end

hint(t)
return { now }
