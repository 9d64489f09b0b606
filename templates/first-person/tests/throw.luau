test.case("crates stay up when they are left alone", function()
    test.seconds(3)
    test.equal(scene.find("score").text.value, "Crates to knock down: 6")
end)

for _, control in { "mouse:left", "pad:right_trigger" } do
    test.case(`{control} throws a ball that knocks a crate down`, function()
        test.seconds(0.5)
        scene.find("eye"):look(0, 6)
        test.ticks(1)
        test.press(control)
        test.wait_for(function() return scene.find("score").text.value ~= "Crates to knock down: 6" end)
    end)
end
