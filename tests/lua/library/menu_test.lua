local menu, input = require("sinew.menu"), sinew.input

local function tap(t, ...)
  for _, key in ipairs{ ... } do
    input.press(key)
    t:step()
    input.release(key)
    t:step()
  end
end

local function open(definition)
  local made = menu.new(definition)
  function sinew.update() made:update() end
  function sinew.draw() made:draw() end
  return made
end

local function settings(heard)
  return { save = "options", title = "Options",
           { "Music", type = "slider", name = "music", value = 0.5,
             on_change = function(value) heard[#heard + 1] = value end },
           { "Invert", type = "toggle" },
           { "Level", type = "choice", choices = { "Easy", "Hard", 3 } } }
end

local function controls()
  input.bind{ jump = { "space", "pad:a" }, fire = { "j", "mouse:left", "pad:x" }, move = { "wasd", "pad:left_stick" } }
  return open{ save = "controls",
               { "Jump", type = "binding", action = "jump" }, { "Fire", type = "binding", action = "fire" },
               { "Forward", type = "binding", action = "move", direction = "forward" } }
end

sinew.test("keys, buttons and a stick change sliders, toggles and choices", function(t)
  local heard = {}
  local options = open(settings(heard))
  tap(t, "left", "pad:dpad_left", "return", "down", "pad:a", "down", "left")
  t:equal(options.values, { music = 0.3, Invert = true, Level = 3 })
  t:equal(heard, { 0.5, 0.4, 0.3 })
  input.set("pad:left_stick", 0.9, 0.3)
  t:step(5)
  t:equal({ options.selected, options.values.Level }, { 3, "Easy" })
  t:draw()
end)

sinew.test("a held direction repeats up to the slider's end, and one that was held before does not", function(t)
  input.press("left")
  t:step()
  local options = open(settings({}))
  t:step(60)
  t:equal(options.values.music, 0.5)
  input.release("left")
  input.press("right")
  t:step(20)
  t:equal(options.values.music, 0.6)
  t:step(60)
  t:equal(options.values.music, 1)
end)

sinew.test("the mouse drags a slider, beyond its row too, and it is saved when let go", function(t)
  local options = open{ save = "options", { "Speed", type = "slider", min = 10, max = 20, step = 1 } }
  local width, height = sinew.gfx.size()
  input.set("mouse", width / 2 + 228 * 0.3, height / 2 + 36)
  input.press("mouse:left")
  t:step()
  t:equal(options.values.Speed, 13)
  input.set("mouse", 0, 0)
  t:step()
  t:equal({ options.values.Speed, sinew.storage.load("options") }, { 10 })
  input.release("mouse:left")
  t:step()
  t:equal(sinew.storage.load("options").values, { Speed = 10 })
end)

sinew.test("settings come back from their save, but for those that no longer fit", function(t)
  local options = open(settings({}))
  options:set("music", 0.2)
  options:set("Level", "Hard")
  local heard = {}
  local later = settings(heard)
  later[2].value, later[3].choices = true, { "Only" }
  t:equal({ open(later).values, heard }, { { music = 0.2, Invert = true, Level = "Only" }, { 0.2 } })
  later:reset()
  t:equal({ open(settings({})).values.music, heard }, { 0.5, { 0.2, 0.5 } })
  sinew.storage.save("options", { values = 7, bindings = { jump = "no such key" } })
  t:equal(open(settings({})).values.music, 0.5)
end)

sinew.test("a binding takes a key, a mouse button or a trigger, and keeps the other device's", function(t)
  controls()
  tap(t, "return", "mouse:right", "pad:a")
  input.set("pad2:left_stick", 1, 0)
  t:step()
  input.set("pad2:left_trigger", 1)
  t:step()
  t:equal(input.sources("jump"), { "mouse:right", "pad:left_trigger" })
  t:draw()
  controls()
  t:equal(input.sources("jump"), { "mouse:right", "pad:left_trigger" })
end)

sinew.test("two bindings swap rather than share a key, and a reset undoes it", function(t)
  local options = controls()
  tap(t, "return", "w", "down", "return", "pad:a")
  t:equal({ input.sources("jump"), input.sources("fire"), input.sources("move") },
          { { "w", "pad:x" }, { "j", "mouse:left", "pad:a" }, { "space a s d", "pad:left_stick" } })
  options:reset()
  t:equal({ input.sources("jump"), input.sources("move") }, { { "space", "pad:a" }, { "wasd", "pad:left_stick" } })
  t:equal(sinew.storage.load("controls").bindings, {})
end)

sinew.test("Escape and time end the wait for a key, and only then does Escape go back", function(t)
  local options, backs = controls(), 0
  function options.on_back() backs = backs + 1 end
  tap(t, "return", "escape", "return")
  t:equal({ options.waiting, backs }, { options[1], 0 })
  t:step(301)
  tap(t, "k", "escape")
  t:equal({ input.sources("jump"), backs }, { { "space", "pad:a" }, 1 })
end)

sinew.test("a long menu scrolls, and a click lands on what is shown", function(t)
  local definition = {}
  for index = 1, 30 do definition[index] = { tostring(index), type = "toggle" } end
  local options = open(definition)
  local width, height = sinew.gfx.size()
  tap(t, "up")
  input.set("mouse", width / 2, height - 60)
  tap(t, "mouse:left")
  input.set("wheel", 2)
  t:step()
  tap(t, "mouse:left")
  t:equal({ options.values["30"], options.values["29"], options.values["28"] }, { true, false, true })
  t:draw()
end)

sinew.test("a wrong item says what is wrong with it", function(t)
  input.bind{ move = "wasd", jump = "space" }
  for message, item in pairs{
    ['type of "slider"'] = { "a", type = "slidr" },
    ['the key "maximum"'] = { "a", type = "slider", maximum = 3 },
    ["min the smaller"] = { "a", type = "slider", min = 2 },
    ["a step above 0"] = { "a", type = "slider", step = 0 },
    ["the value 2"] = { "a", type = "slider", value = 2 },
    ["a list of choices"] = { "a", type = "choice" },
    ["not jmp"] = { "a", type = "binding", action = "jmp" },
    ["needs a direction,"] = { "a", type = "binding", action = "move" },
    ["four directions"] = { "a", type = "binding", action = "jump", direction = "left" },
    ['repeats the name "first"'] = { "first", type = "toggle" },
  } do
    t:fails(function() menu.new{ { "first", type = "toggle" }, item } end, message)
  end
  t:fails(function() open(settings({})):set("music", 7) end, "cannot have the value 7")
  t:fails(function() open(settings({})):set("musik", 1) end, 'no setting "musik"')
end)

sinew.test("a slider in a narrow window keeps a track that the mouse can drag", function(t)
  local gfx, view = sinew.gfx, require("sinew.menu.view")
  local options, size = open{ { "Music", type = "slider", name = "music", step = 0.1 } }, gfx.size
  function gfx.size() return 240, 320 end
  local layout = view.lay_out(options)
  input.set("mouse", layout.track_left + 0.7 * layout.track_width, layout.top + 20)
  tap(t, "mouse:left")
  gfx.size = size
  t:equal(layout.track_width >= 36, true)
  t:near(options.values.music, 0.7, 1e-6)
end)

sinew.test("labels of any length stay in their rows, clear of sliders and values", function(t)
  local gfx, view = sinew.gfx, require("sinew.menu.view")
  local draw_text, draw_rect, draw_circle = gfx.text, gfx.rect, gfx.circle
  for _, label in ipairs{ "Music", "Mouse sensitivity while aiming", ("Lautstärke "):rep(9), ("é"):rep(200) } do
    for _, item in ipairs{ { label, print }, { label, type = "slider", max = 100000, value = 100000 },
                           { label, type = "choice", choices = { label } } } do
      local options, spans = menu.new{ item }, {}
      gfx.rect, gfx.circle = function() end, function() end
      function gfx.text(text, x, _, style)
        local width = gfx.text_size(text, { size = style.size })
        local left = x - width * ({ left = 0, center = 0.5, right = 1 })[style.align or "left"]
        if text ~= "" then spans[#spans + 1] = { left, left + width, text = text } end
      end
      options:draw()
      gfx.text, gfx.rect, gfx.circle = draw_text, draw_rect, draw_circle
      local layout = view.lay_out(options)
      if #label <= 30 then t:equal(spans[1].text, label) end
      local track = { layout.track_left, layout.track_left + layout.track_width }
      if item.type == "slider" then table.insert(spans, 2, track) end
      spans[0], spans[#spans + 1] = { 0, layout.left }, { layout.left + layout.width }
      for i = 1, #spans do t:equal(spans[i - 1][2] < spans[i][1], true, label) end
    end
  end
end)
