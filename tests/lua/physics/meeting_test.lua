-- Bodies meet where and when geometry says, at any speed, tick rate and phase within a tick.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s, trials = require("support"), require("trials")
local between, one_of = trials.between, trials.one_of

local function obstacle(size)
  local kind = one_of{ "mesh", table.unpack(trials.SOLIDS) }
  local type = kind == "mesh" and "static" or one_of{ "static", "kinematic", "dynamic" }
  local shape = kind == "mesh" and trials.box_mesh(size, 1.4 * size, size) or trials.solid(kind, size)
  return physics.body{ type = type, shape = shape, rotation = trials.rotation(), friction = 0 }, type .. " " .. kind
end

-- A start from which the shape just grazes what is at the origin, and the normal there.
local function find_graze(shape, rotation, direction, distance)
  local across = direction:cross(trials.direction()):normalized()
  local low, high, normal = 0, distance, nil
  for _ = 1, 22 do
    local middle = (low + high) / 2
    local hit = physics.shapecast(shape, across * middle - direction * distance, rotation, direction, 2 * distance)
    if hit then low, normal = middle, hit.normal else high = middle end
  end
  return across * high - direction * distance, normal
end

sinew.test("a path that clears a body by 2 mm is untouched", function(t)
  s.no_gravity()
  trials.run(t, 400, 1e-4, function()
    local rate, speed, size, kind = trials.any_rate(), between(1, 40), one_of{ 0.03, 0.1, 0.5 }, one_of(trials.SOLIDS)
    local _, name = obstacle(size * between(0.5, 2))
    local shape, rotation, direction = trials.solid(kind, size), trials.rotation(), trials.direction()
    local start, normal = find_graze(shape, rotation, direction, 4 * size)
    start = start + (normal - direction * normal:dot(direction)):normalized() * 0.002
    -- Only a concave shape can be nearer than that on the way.
    local is_clear = true
    for _ = 1, 20 do
      is_clear = is_clear
        and not physics.shapecast(shape, start + trials.direction() * 0.0015, rotation, direction, 8 * size)
    end
    if not is_clear then return 0 end
    local body = physics.body{ shape = shape, rotation = rotation, velocity = direction * speed,
      position = start - direction * between(0, speed / rate), restitution = one_of{ 0, 0.8 } }
    local touches = 0
    body:on("contact", function() touches = 1 end)
    t:step(math.ceil(8 * size / speed * rate) + 2)
    return touches + body.velocity:distance(direction * speed),
      ("%s past a %s, %g m, %.1f m/s, %d Hz"):format(kind, name, size, speed, rate)
  end)
end)

sinew.test("a thrown ball that clears a bar by 2 mm is untouched", function(t)
  trials.run(t, 60, 1e-3, function()
    local rate, speed = trials.any_rate(), between(3, 20)
    local velocity, time = vec3(speed, between(-4, 4), 0), between(0.2, 0.3)
    -- Each substep gains its speed before it moves.
    local place = velocity * time + vec3(0, -s.G / 2 * time * (time + 1 / rate / 4), 0)
    local heading = (velocity + vec3(0, -s.G * time, 0)):normalized()
    physics.body{ type = "static", shape = physics.capsule(0.05, 2),
      rotation = quat.axis_angle({ 1, 0, 0 }, math.pi / 2),
      position = place + heading:cross{ 0, 0, 1 } * one_of{ -0.162, 0.162 } }
    local ball = physics.body{ shape = physics.sphere(0.11), velocity = velocity }
    t:step(rate // 2)
    return ball.velocity:distance(velocity + vec3(0, -s.G / 2, 0)), ("%.1f m/s, %d Hz"):format(speed, rate)
  end)
end)

sinew.test("a spinning bar whose corners clear a ball by 2 mm leaves it be", function(t)
  s.no_gravity()
  trials.run(t, 40, 1e-4, function()
    local rate, spin, type = trials.any_rate(), between(3, 40), one_of{ "kinematic", "dynamic" }
    physics.body{ type = type, shape = physics.box(1.2, 0.3, 0.1), angular_velocity = { 0, spin, 0 },
      rotation = quat.axis_angle({ 0, 1, 0 }, between(0, 3)) }
    local ball = physics.body{ shape = physics.sphere(0.05), position = { vec3(0.6, 0, 0.05):length() + 0.052, 0, 0 } }
    t:step(rate)
    return ball.velocity:length(), ("%s, %.1f rad/s, %d Hz"):format(type, spin, rate)
  end)
end)

sinew.test("a spinning body whose path clears another by 2 mm is untouched", function(t)
  s.no_gravity()
  trials.run(t, 100, 1e-3, function()
    local rate, speed, size = trials.any_rate(), between(2, 30), one_of{ 0.05, 0.2 }
    local kind, _, name = one_of{ "sphere", "capsule", "box", "cylinder" }, obstacle(size)
    local shape, rotation, spin = trials.solid(kind, size), trials.rotation(), between(3, 30)
    local axis = rotation * vec3(1, 0, 0) -- a principal one, so the spin is steady
    local function rotation_at(x) return quat.axis_angle(axis, spin * x / speed) * rotation end
    local height = 0
    for x = -2.5 * size, 2.5 * size, size / 50 do
      local hit = physics.shapecast(shape, { x, 4 * size, 0 }, rotation_at(x), { 0, -1, 0 }, 4 * size)
      if hit then height = math.max(height, 4 * size - hit.distance + 0.002 / math.max(hit.normal.y, 0.2)) end
    end
    local start = -2.5 * size - between(0, speed / rate)
    local body = physics.body{ shape = shape, position = { start, height, 0 }, rotation = rotation_at(start),
      velocity = { speed, 0, 0 }, angular_velocity = axis * spin }
    local touches = 0
    body:on("contact", function() touches = 1 end)
    t:step(math.ceil(5 * size / speed * rate) + 2)
    return touches + body.velocity:distance{ speed, 0, 0 },
      ("%s past a %s, %g m, %.1f m/s, %.0f rad/s, %d Hz"):format(kind, name, size, speed, spin, rate)
  end)
end)

sinew.test("a body that clears a character by 2 mm is untouched", function(t)
  s.ground()
  local hero = sinew.character{ model = require("sinew.mannequin"), controller = { radius = 0.3 } }
  t:step(10)
  physics.body{ type = "static", shape = physics.box(2, 2, 1), position = { 0, 50, -0.5 } } -- to measure against
  trials.run(t, 40, 1e-4, function()
    local speed, kind, rotation = between(3, 40), one_of(trials.SOLIDS), trials.rotation()
    local shape = trials.solid(kind, 0.15)
    local reach = 1 - physics.shapecast(shape, { 0, 50, 1 }, rotation, { 0, 0, -1 }, 2).distance
    local body = physics.body{ shape = shape, rotation = rotation, gravity_scale = 0, velocity = { speed, 0, 0 },
      position = hero.position + vec3(between(-2, -1), 0.9, 0.302 + reach) }
    t:step(40)
    return body.velocity:distance{ speed, 0, 0 }, ("%s at %.1f m/s"):format(kind, speed)
  end)
end)

sinew.test("a glancing blow pushes within a degree of the true normal", function(t)
  s.no_gravity()
  trials.run(t, 400, 1, function()
    local rate, speed, size = trials.any_rate(), between(0.5, 40), one_of{ 0.03, 0.1, 0.5 }
    local _, name = obstacle(size * between(0.5, 2))
    local shape, direction = physics.sphere(size), trials.direction()
    local start = direction:cross(trials.direction()) * (1.6 * size) - direction * (4 * size)
    local hit = physics.shapecast(shape, start, nil, direction, 8 * size)
    -- A compound or a body that the blow sets spinning can be met twice.
    if not hit or name:find("compound") or (name:find("dynamic") and not name:find("sphere")) then return 0 end
    local ball = physics.body{ shape = shape, position = start - direction * between(0, speed / rate),
      velocity = direction * speed, friction = 0, restitution = one_of{ 0, 0.5, 1 } }
    t:step(math.ceil(8 * size / speed * rate) + 2)
    -- Towards a graze the push fades, and its direction counts for less.
    return trials.degrees_between(ball.velocity - direction * speed, hit.normal) * -hit.normal:dot(direction),
      ("%s, %g m, %.1f m/s, %d Hz"):format(name, size, speed, rate)
  end)
end)

sinew.test("a blow between shapes with edges pushes within 2 degrees of the true normal, 49 times in 50", function(t)
  s.no_gravity()
  trials.run(t, 500, 2, function()
    local rate, speed, size = trials.any_rate(), between(0.5, 40), one_of{ 0.1, 0.5 }
    local kinds = { "capsule", "box", "cylinder", "hull" }
    local kind, other = one_of(kinds), one_of{ "mesh", table.unpack(kinds) }
    physics.body{ type = "static", rotation = trials.rotation(),
      shape = other == "mesh" and trials.box_mesh(size, size, size) or trials.solid(other, size) }
    local shape, direction, rotation = trials.solid(kind, size), trials.direction(), trials.rotation()
    local start = direction:cross(trials.direction()) * size - direction * (4 * size)
    local hit = physics.shapecast(shape, start, rotation, direction, 8 * size)
    if not hit then return 0 end
    local body = physics.body{ shape = shape, position = start - direction * between(0, speed / rate), friction = 0,
      rotation = rotation, velocity = direction * speed, restitution = one_of{ 0, 0.5, 1 }, lock = "rotation" }
    t:step(math.ceil(8 * size / speed * rate) + 2)
    return trials.degrees_between(body.velocity - direction * speed, hit.normal) * -hit.normal:dot(direction),
      ("%s on a %s, %g m, %.1f m/s, %d Hz"):format(kind, other, size, speed, rate)
  end, 10)
end)

sinew.test("a centred bounce gives no spin, and turns back at the wall", function(t)
  s.no_gravity()
  trials.run(t, 200, 0.002, function()
    local rate, speed, kind = trials.any_rate(), between(1, 40), one_of{ "sphere", "box", "cylinder", "capsule" }
    local wall = one_of{ "box", "mesh", "tiles", "meshes" }
    for x = -1, 1, 2 do
      local is_cut, make = wall:sub(-1) == "s", wall:find("mesh") and trials.box_mesh or physics.box
      if is_cut or x > 0 then
        physics.body{ type = "static", shape = make(8, 1, 8), position = { is_cut and 4 * x or 0, -0.5, 0 } }
      end
    end
    local half = ({ sphere = 0.2, box = 0.1, cylinder = 0.1, capsule = 0.2 })[kind]
    local velocity, height = vec3(0, -speed, between(-1, 1) * speed / 2), between(0.3, 1)
    local body = physics.body{ shape = trials.solid(kind, 0.2), position = { between(-0.2, 0.2), half + height, 0 },
      velocity = velocity, restitution = 0.8, friction = 0 }
    local ticks = math.ceil(height / speed * rate) + 1
    t:step(ticks)
    local lag = math.abs(body.position.y - half - 0.8 * (speed * ticks / rate - height))
    return math.max(body.angular_velocity:length() * 0.2 / speed, lag, math.abs(body.velocity.y / speed - 0.8)),
      ("%s on %s, %.1f m/s, %d Hz"):format(kind, wall, speed, rate)
  end)
end)

local function pool_ball(position, velocity)
  return physics.body{ shape = physics.sphere(0.0286), position = position, velocity = velocity, restitution = 1,
    friction = 0 }
end

sinew.test("a pool ball leaves within 2 degrees of the true angle, however thin the cut", function(t)
  s.ground()
  trials.run(t, 200, 2, function()
    local rate, speed, offset = trials.any_rate(), between(0.5, 10), between(0, 0.99)
    local cue = pool_ball({ -between(0.2, 0.4), 0.0286, -offset * 0.0572 }, { speed, 0, 0 })
    local struck = pool_ball{ 0, 0.0286, 0 }
    cue.restitution = one_of{ 0, 0.95 }
    struck.restitution = cue.restitution
    t:step(math.ceil(0.5 / speed * rate) + 3)
    return math.abs(math.deg(math.atan(struck.velocity.z, struck.velocity.x) - math.asin(offset))),
      ("offset %.2f, %.1f m/s, %d Hz"):format(offset, speed, rate)
  end)
end)

sinew.test("a ball that is struck meets the next one at the true angle", function(t)
  s.no_gravity()
  trials.run(t, 150, 2, function()
    local rate, speed, gap, cut = trials.any_rate(), between(1, 10), one_of{ 0.003, 0.008, 0.03, 0.1 }, between(0, 1)
    local normal = vec3(math.cos(cut), 0, math.sin(cut))
    pool_ball({ -between(0.1, 0.4), 0, 0 }, { speed, 0, 0 })
    pool_ball{ 0, 0, 0 }
    local last = pool_ball(vec3(gap, 0, 0) + normal * 0.0572)
    t:step(math.ceil(0.6 / speed * rate) + 3)
    local percent_off = 100 * math.abs(last.velocity:length() / speed - normal.x)
    return math.max(trials.degrees_between(last.velocity, normal), percent_off),
      ("gap %g, cut %.2f, %.1f m/s, %d Hz"):format(gap, cut, speed, rate)
  end)
end)

sinew.test("a ball that is turned aside misses what lay ahead of it", function(t)
  s.no_gravity()
  trials.run(t, 60, 1e-4, function()
    local rate, speed = trials.any_rate(), between(4, 20)
    pool_ball({ -between(0.1, 0.4), 0, 0 }, { speed, 0, 0 })
    pool_ball{ 0, 0, 0.0404 }
    local ahead = pool_ball{ 0.07, 0, 0 }
    t:step(math.ceil(0.8 / speed * rate) + 3)
    return ahead.velocity:length(), ("%.1f m/s, %d Hz"):format(speed, rate)
  end)
end)

sinew.test("a fast bat hits a bullet at least as fast as it moves", function(t)
  s.no_gravity()
  trials.run(t, 100, 0.05, function()
    local rate, spin, radius = trials.any_rate(), between(10, 40), between(0.3, 0.9)
    local kind, turns = one_of(trials.SOLIDS), math.random() < 0.5
    local speed = turns and spin * radius or between(10, 200)
    physics.body{ type = "kinematic", shape = physics.box(2, 0.3, 0.05),
      position = { 0, 0, turns and 0 or between(1, 3) },
      rotation = quat.axis_angle({ 0, 1, 0 }, turns and -between(1, 1.5) or 0),
      angular_velocity = { 0, turns and spin or 0, 0 }, velocity = { 0, 0, turns and 0 or -speed } }
    local ball = physics.body{ shape = trials.solid(kind, 0.04), position = { radius, 0, 0 }, bullet = true,
      restitution = one_of{ 0, 0.5 } }
    t:step(math.ceil((turns and 2.2 / spin or 3 / speed) * rate) + 2)
    return 1 - ball.velocity:length() / speed, ("%s at %.0f m/s, %d Hz"):format(kind, speed, rate)
  end)
end)

sinew.test("bodies that are not bullets meet at up to 2 m a tick", function(t)
  s.no_gravity()
  trials.run(t, 100, 0, function()
    local rate, kind = trials.any_rate(), one_of(trials.SOLIDS)
    local speed, plate = between(0.1, 2) * rate, physics.body{ shape = physics.box(0.02, 1, 1) }
    physics.body{ shape = trials.solid(kind, 0.05), position = { -between(2, 4), 0, 0 }, velocity = { speed, 0, 0 },
      rotation = trials.rotation(), angular_velocity = trials.direction() * 20 }
    t:step(math.ceil(4 / speed * rate) + 2)
    return plate.velocity.x > speed / 1000 and 0 or 1, ("%s, %.0f m/s, %d Hz"):format(kind, speed, rate)
  end)
end)

sinew.test("two bullets stop each other where they meet", function(t)
  s.no_gravity()
  trials.run(t, 40, 0.01, function()
    local rate, speed, distance, shots = trials.any_rate(), one_of{ 50, 300, 1000 }, between(5, 30), {}
    for i, side in ipairs{ -1, 1 } do
      shots[i] = physics.body{ shape = physics.sphere(0.02), position = { side * distance, 0, 0 },
        velocity = { -side * speed, 0, 0 }, bullet = true }
    end
    t:step(math.ceil(distance / speed * rate) + 3)
    return shots[1].position:distance{ -0.02, 0, 0 }, ("%d m/s, %d Hz"):format(speed, rate)
  end)
end)

sinew.test("a sensor sees a bullet that crosses it within a tick, once, and not one that passes by", function(t)
  s.no_gravity()
  trials.run(t, 80, 0, function()
    local rate, speed, offset = trials.any_rate(), one_of{ 20, 100, 900, 5000 }, one_of{ 0, 0.5, 0.522 }
    local is_swapped, seen = math.random() < 0.3, {}
    local gate = physics.body{ type = "static", shape = physics.box(0.02, 1, 1), sensor = not is_swapped }
    local shot = physics.body{ shape = physics.sphere(0.02), position = { -between(1, 5), offset, 0 },
      velocity = { speed, 0, 0 }, bullet = true, sensor = is_swapped }
    for _, name in ipairs{ "enter", "exit" } do
      (is_swapped and shot or gate):on(name, function() seen[#seen + 1] = name end)
    end
    t:step(math.ceil(5 / speed * rate) + 3)
    return table.concat(seen, " ") == (offset < 0.52 and "enter exit" or "") and 0 or 1,
      ("%s at %d m/s, %d Hz, %g"):format(table.concat(seen, " "), speed, rate, offset)
  end)
end)

sinew.test("a sensor sees a bullet that bounces back through it, and none that a wall stops first", function(t)
  s.no_gravity()
  trials.run(t, 40, 0, function()
    local speed, entered = between(30, 400), { 0, 0 }
    physics.body{ type = "static", shape = physics.box(0.1, 4, 4) }
    for i, x in ipairs{ -0.15, 0.15 } do
      physics.body{ type = "static", shape = physics.box(0.02, 1, 1), position = { x, 0, 0 }, sensor = true }
        :on("enter", function() entered[i] = 1 end)
    end
    physics.body{ shape = physics.sphere(0.02), position = { -between(1, 3), 0, 0 }, velocity = { speed, 0, 0 },
      bullet = true, restitution = 0.9 }
    t:step(12)
    return 1 - entered[1] + entered[2], ("%.0f m/s"):format(speed)
  end)
end)

sinew.test("a contact is reported in the tick of the blow, at its place", function(t)
  s.no_gravity()
  trials.run(t, 60, 0.002, function()
    local rate, speed, distance = trials.any_rate(), between(1, 40), between(0.2, 1)
    physics.body{ type = "static", shape = physics.sphere(0.3) }
    local normal = vec3(-0.8, 0.6, 0)
    local ball = physics.body{ shape = physics.sphere(0.1), position = normal * 0.4 - vec3(distance, 0, 0),
      velocity = { speed, 0, 0 }, restitution = one_of{ 0, 0.5 } }
    local miss = math.huge
    ball:on("contact", function(_, _, contact) miss = contact.point:distance(normal * 0.3) end)
    t:step(math.ceil((distance - 0.002) / speed * rate) - 1)
    assert(miss == math.huge, "reported early")
    t:step(math.ceil(distance / speed * rate) - math.ceil((distance - 0.002) / speed * rate) + 1)
    return miss, ("%.1f m/s, %d Hz"):format(speed, rate)
  end)
end)
