local audio, gfx = sinew.audio, sinew.gfx

---Runs a function with the path of a temporary file that holds these bytes.
local function with_file(bytes, fn)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  file:write(bytes)
  file:close()
  local ok, message = pcall(fn, path)
  os.remove(path)
  assert(ok, message)
end

local function silence(seconds)
  local size = 8000 * seconds
  return string.pack("<c4I4c8I4I2I2I4I4I2I2c4s4", "RIFF", 36 + size, "WAVEfmt ", 16, 1, 1, 8000, 8000, 1, 8, "data",
    ("\x80"):rep(size))
end

local function in_draw(t, fn)
  sinew.draw = fn
  t:draw()
end

sinew.test("a voice keeps time by the tick, and its pitch is its speed", function(t)
  with_file(silence(1), function(path)
    t:equal(audio.duration(path), 1)
    local voice = audio.play(path, { volume = 0.3 })
    t:step(30)
    t:near(voice.time, 0.5, 1e-9)
    voice.pitch = 2
    t:step(14)
    t:equal({ voice.playing, voice.volume }, { true, 0.3 })
    t:step(2)
    t:equal(voice.playing, false)
    voice:stop()
    voice:stop()
  end)
end)

sinew.test("a flood of effects leaves the music playing, and its scope ends it", function(t)
  with_file(silence(1), function(path)
    local level, music = sinew.scope(), nil
    level:run(function() music = audio.play(path, { loop = true }) end)
    local first, last = audio.play(path), nil
    for _ = 1, 500 do last = audio.play(path) end
    first:stop()
    t:equal({ music.playing, first.playing, last.playing }, { true, false, true })
    t:step(90)
    t:near(music.time, 0.5, 1e-9)
    level:destroy()
    t:equal(music.playing, false)
  end)
end)

sinew.test("a voice stands still while it, its bus or all sound is paused", function(t)
  with_file(silence(1), function(path)
    local bus = audio.bus{ name = "world", volume = 0.5 }
    local voice, other = audio.play(path, { bus = bus }), audio.play(path, { loop = true })
    for turn, holder in ipairs{ voice, bus, audio } do
      t:step(6)
      holder.paused = true
      t:step(120)
      holder.paused = false
      t:near(voice.time, 0.1 * turn, 1e-9)
    end
    t:near(other.time, 0.3, 1e-9)
    bus.paused = true
    local late = audio.play(path, { bus = bus })
    t:step(6)
    voice.bus = nil
    t:step(6)
    t:near({ late.time, voice.time }, { 0, 0.4 }, 1e-9)
    t:equal({ late.playing, late.bus, bus.volume }, { true, bus, 0.5 })
  end)
end)

sinew.test("a bus stops its own voices, also when its scope ends", function(t)
  with_file(silence(1), function(path)
    local level, bus = sinew.scope(), nil
    level:run(function() bus = audio.bus() end)
    local first, other = audio.play(path, { bus = bus }), audio.play(path)
    bus:stop_all()
    local second = audio.play(path, { bus = bus })
    t:equal({ first.playing, second.playing }, { false, true })
    level:destroy()
    t:equal({ second.playing, other.playing, second.bus }, { false, true })
    t:fails(function() audio.play(path, { bus = bus }) end, "destroyed")
    t:fails(function() audio.play(path, { bus = "music" }) end, "bus")
    t:fails(function() audio.bus{ volum = 1 } end, 'did you mean "volume"')
  end)
end)

sinew.test("a missing or damaged sound, image or font is named", function(t)
  t:fails(function() audio.play("absent.wav") end, 'cannot load the sound "absent.wav"')
  t:fails(function() gfx.image_size("absent.png") end, 'cannot load the image "absent.png"')
  t:fails(function() gfx.text_size("a", { font = "absent.ttf" }) end, 'cannot load the font "absent.ttf"')
  for _, bytes in ipairs{ "", "RIFF....WAVE", "OggS and so on", "\x89PNG\r\n\x1a\n", "\0\1\0\0\0\9\9\9", silence(0) } do
    with_file(bytes, function(path)
      t:fails(function() audio.play(path) end, path)
      t:fails(function() gfx.image_size(path) end, path)
      t:fails(function() gfx.text_size("a", { font = path }) end, path)
    end)
  end
  with_file("version https://git-lfs.github.com/spec/v1\n", function(path)
    t:fails(function() audio.play(path) end, "Git LFS")
    t:fails(function() gfx.image_size(path) end, "Git LFS")
    t:fails(function() gfx.text_size("a", { font = path }) end, "Git LFS")
  end)
end)

sinew.test("invalid UTF-8 is refused with the place of the bad byte", function(t)
  in_draw(t, function()
    for _, text in ipairs{ "ab\xff", "ab\xc3", "ab\xc0\x80", "ab\xed\xa0\x80", "ab\xf4\x90\x80\x80" } do
      t:fails(function() gfx.text(text, 0, 0) end, "byte 3")
    end
  end)
end)

sinew.test("text is measured by its lines, and wraps at words", function(t)
  local mono = { font = "mono", size = 20 }
  local width, height = gfx.text_size("x", mono)
  t:near({ gfx.text_size("añb\nc", mono) }, { 3 * width, 2 * height }, 1e-3)
  mono.wrap = 7.5 * width
  t:near({ gfx.text_size("one two three", mono) }, { 7 * width, 2 * height }, 1e-3)
end)

sinew.test("drawing is for sinew.draw, and sound and the sky are not", function(t)
  t:fails(function() gfx.text("a", 0, 0) end, "only in sinew.draw")
  t:fails(function() sinew.debug.show("skeleton") end, 'did you mean "skeletons"')
  in_draw(t, function()
    t:fails(function() audio.play("a.wav") end, "draw")
    t:fails(function() gfx.environment{ grid = false } end, "draw")
    t:fails(function() gfx.rect(0, 0 / 0, 1, 1) end, "y")
    t:fails(function() gfx.text("a", 0, 0, { colour = "#fff" }) end, 'did you mean "color"')
  end)
end)
